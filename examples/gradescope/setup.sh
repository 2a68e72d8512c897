#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder. It installs the languages.
# The default JDK there is 11, which cannot compile newer Java, so 17 is asked for by name.
set -e
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends \
	sbcl clisp python3 gcc g++ libc6-dev openjdk-17-jdk-headless nodejs golang-go
