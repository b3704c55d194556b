#!/bin/sh
# The last step of the image's build, as the image's user: check-image.sh COMMIT CONTEXT_FOLDER
set -u
commit=${1:?give the commit} context=${2:?give a context repo}
program=/usr/local/bin/plumbline
status=0

fault() {
    echo "The image $1." >&2
    status=1
}

# The first file of the image, outside its scratch folders and mounts, that passes find's tests.
first() {
    find / -xdev \( -path /tmp -o -path /var/tmp -o -path /run/lock -o -path /mnt -o -path /dev \) -prune \
        -o \( "$@" \) -print 2>/dev/null | head -n 1
}

[ "$(id -u)" -ne 0 ] || fault "runs as root"
"$program" context check "$context" >/dev/null || fault "can't run plumbline"
grep -qF -- "$commit" "$program" || fault "holds no build of $commit"
grep -qiF '<!doctype html>' "$program" || fault "has no web page"
[ -x "$(git --exec-path)/git-remote-https" ] || fault "has no git that speaks HTTPS"
[ -s /etc/ssl/certs/ca-certificates.crt ] || fault "has no root certificates"
for needed in tini sleep; do
    command -v "$needed" >/dev/null || fault "lacks $needed"
done
for tool in cargo rustc cc node npm; do
    ! command -v "$tool" >/dev/null || fault "holds the build tool $tool"
done

found=$(first -name Cargo.toml -o -name node_modules -o -name .git -o -name .env -o -name .npmrc)
[ -z "$found" ] || fault "holds $found, from the source tree"
found=$(first -type f -perm /6000)
[ -z "$found" ] || fault "holds $found, which is setuid or setgid"
found=$(first \( -type f -o -type d \) -writable)
[ -z "$found" ] || fault "lets its user write $found"
exit "$status"
