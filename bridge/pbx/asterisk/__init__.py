"""Asterisk: FastAGI or AMI controls a call, and AudioSocket or a WebSocket carries its audio."""
