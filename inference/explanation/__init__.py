"""Why a piece is as hard as it is: where, and in what way."""
