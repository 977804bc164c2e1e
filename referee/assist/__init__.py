"""Pure helpers above the rules: forgotten taps, prompts, recovery from refusals, photos and the camera."""
