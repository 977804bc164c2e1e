from support.reused_apps import new_client  # noqa: F401
