"""The things that places are furnished with. Each is built about the origin of a `Site`, facing along z."""
