from referee.server.http_server import listen as listen
