from ninja import NinjaAPI

from portal.pieces.api import router as pieces

api = NinjaAPI(
    title="Gradus", version="1", description="Piano pieces, their levels, and what to play next."
)
api.add_router("/pieces", pieces, tags=["pieces"])
