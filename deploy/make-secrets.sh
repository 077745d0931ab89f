#!/bin/sh
# Makes the secrets that Compose and Kubernetes need, in a new folder: deploy/secrets unless one is named.
set -eu
folder=${1:-$(dirname "$0")/secrets}
umask 077
# This fails if the folder exists: replacing an encryption key would lock every stored token.
mkdir "$folder"
cd "$folder"

cat >toolyard.env <<END
TOOLYARD_ADMIN_KEY=$(openssl rand -hex 32)
TOOLYARD_INTERNAL_TOKEN=$(openssl rand -hex 32)
TOOLYARD_CALLER_TOKENS=$(openssl rand -hex 32)
TOOLYARD_ENCRYPTION_KEYS=$(openssl rand -base64 32)
POSTGRES_PASSWORD=$(openssl rand -hex 32)
END

# One certificate serves every service, as a server and as a client.
names='DNS:localhost,DNS:*.toolyard.svc,DNS:*.toolyard.svc.cluster.local'
for service in registry discovery sanitizer executor orchestrator; do
  names="$names,DNS:toolyard-$service"
done
mkdir tls
certify() {
  output=$(openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 "$@" 2>&1) || {
    echo "$output" >&2
    exit 1
  }
}
certify -days 3650 -subj '/CN=Toolyard gRPC authority' -keyout ca.key -out tls/ca.crt
certify -days 825 -subj /CN=Toolyard -CA tls/ca.crt -CAkey ca.key -keyout tls/tls.key -out tls/tls.crt \
  -addext basicConstraints=CA:FALSE -addext extendedKeyUsage=serverAuth,clientAuth -addext "subjectAltName=$names"

echo "The secrets are in $folder. Keep a copy of TOOLYARD_ENCRYPTION_KEYS apart from the database's backups."
