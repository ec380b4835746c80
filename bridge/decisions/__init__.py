"""The decision model: what one pass over a pause's words says about them."""
