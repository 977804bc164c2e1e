"""What happens in a film, and when. No pixel is drawn here."""
