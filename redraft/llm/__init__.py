"""The one way to a model: any server that speaks the OpenAI protocol."""
