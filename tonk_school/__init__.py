"""A plugin that teaches Tonk with hand reviews and practice against bots. The referee never imports it."""
