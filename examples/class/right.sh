# A stand-in for a right submission: life itself, installed or not.
command -v life > /dev/null && exec life -seed 1
cd "$(dirname "$0")/../.." && exec go run . -seed 1
