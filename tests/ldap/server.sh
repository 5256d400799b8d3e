# OpenLDAP for cases. It listens on 127.0.0.1 only, and stops with the case.
PATH=$PATH:/usr/sbin
export LDAP_USER=cn=sync,dc=example,dc=org LDAP_PASSWORD=for-tests-only
PEOPLE=ou=people,dc=example,dc=org

unused_port() { python3 -S -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

# start_ldap [SETTING...]: a new directory at $LDAP_URL, with ou=people and ou=groups. The account is an ordinary one,
# which gets at most 500 entries from a search that is not paged. Each SETTING is a line of slapd.conf, and
# $ALSO_LISTEN is a second URL.
start_ldap() {
  LDAP_FOLDER=$(mktemp -d -p "$PWD" slapd.XXXX)
  LDAP_URL=ldap://127.0.0.1:$(unused_port)
  export LDAP_URL
  printf '%s\n' "include /etc/ldap/schema/"{core,cosine,inetorgperson,nis}.schema \
    "modulepath /usr/lib/ldap" "moduleload back_mdb" \
    "sizelimit size.soft=500 size.hard=500 size.pr=500 size.prtotal=unlimited" "$@" \
    "database mdb" "suffix dc=example,dc=org" "directory $LDAP_FOLDER" "maxsize 2000000000" dbnosync \
    "index objectClass eq" "access to * by users write by anonymous auth" >"$LDAP_FOLDER/conf"
  printf '%s\n' "dn: dc=example,dc=org" "objectClass: domain" "dc: example" "" \
    "dn: $LDAP_USER" "objectClass: person" "cn: sync" "sn: sync" "userPassword: $LDAP_PASSWORD" "" \
    "dn: $PEOPLE" "objectClass: organizationalUnit" "ou: people" "" \
    "dn: ou=groups,dc=example,dc=org" "objectClass: organizationalUnit" "ou: groups" | slapadd -q -f "$LDAP_FOLDER/conf"
  resume_ldap
}

# Starts the same directory again after stop_ldap. Its operations are logged in slapd.log.
resume_ldap() {
  background slapd -f "$LDAP_FOLDER/conf" -h "$LDAP_URL/ ${ALSO_LISTEN-}" -d "${LDAP_LOG-stats}" 2>>slapd.log
  LDAP_PID=$PID
  eventually ldap whoami
}
stop_ldap() { kill "$LDAP_PID"; wait "$LDAP_PID" || true; }

# ldap TOOL ARGUMENT...: one of OpenLDAP's own clients, logged in.
ldap() { "ldap$1" -x -H "$LDAP_URL" -D "$LDAP_USER" -w "$LDAP_PASSWORD" "${@:2}"; }
search() { ldap search -LLL -o ldif-wrap=no -E pr=500/noprompt -b dc=example,dc=org "$@" | sed '/^#/d'; }
# entry FILTER ATTRIBUTE...: the values found, sorted, on one line.
entry() { search "$@" | sed -E '/^(dn:|$)/d' | sort | paste -sd'|'; }
count_entries() { search "$1" 1.1 | sed -n '/^dn:/p' | wc -l; }
# add_people COUNT: uid=1 and so on.
add_people() {
  seq "$1" | awk -v base=$PEOPLE '{ printf "dn: uid=%d,%s\nobjectClass: inetOrgPerson\ncn: Name %d\nsn: %d\n\n", $1, base, $1, $1 }' |
    ldap add >/dev/null
}

# script LINE...: main.tenon, with the connection `directory`, which also takes $OPTIONS.
script() {
  printf '%s\n' "connection directory = ldap(env(\"LDAP_URL\"), user: env(\"LDAP_USER\"), password: env(\"LDAP_PASSWORD\")${OPTIONS:+, $OPTIONS})" \
    "let people = \"$PEOPLE\"" "$@" >main.tenon
}
