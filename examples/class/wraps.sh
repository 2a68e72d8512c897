# A stand-in for a submission that counts neighbors across the edges.
exec life -seed 1 -wrap
