"""One adapter per PBX protocol, each giving a call the same small `Line`."""
