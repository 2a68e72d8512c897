# A stand-in for a submission that counts neighbors across the edges.
command -v life > /dev/null && exec life -seed 1 -wrap
cd "$(dirname "$0")/../.." && exec go run . -seed 1 -wrap
