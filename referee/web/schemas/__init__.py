"""Marshmallow schemas, which validate requests and generate the OpenAPI document."""
