"""FreeSWITCH: the outbound event socket controls a call, and `unicast` carries its audio."""
