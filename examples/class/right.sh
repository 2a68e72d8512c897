# A stand-in for a right submission.
exec life -seed 1
