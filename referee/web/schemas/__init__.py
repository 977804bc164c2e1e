"""What requests may hold and what answers do, for validation and for the OpenAPI document."""
