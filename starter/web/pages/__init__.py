"""The review page, rendered on the server."""

from starter.web.pages.routes import router

__all__ = ["router"]
