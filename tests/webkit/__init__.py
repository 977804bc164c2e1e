"""The main flows in WebKitGTK: Safari's engine, though not an iPhone."""
