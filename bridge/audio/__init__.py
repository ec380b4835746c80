"""Sound in and out of a call: formats, voice detection, echo and the paced player."""
