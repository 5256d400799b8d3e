# Servers for cases. Each listens on 127.0.0.1 only, keeps its data in a temporary folder, and ends with the case.
declare -A SERVER_PID=() SERVER_HOME=() SERVER_PORT=()

remove_servers() {
  trap - ERR
  local product
  for product in "${!SERVER_HOME[@]}"; do
    stop_server "$product" || true
    rm -rf "${SERVER_HOME[$product]}"
  done
}
trap remove_servers EXIT

free_port() { python3 -S -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

# as_server PRODUCT COMMAND...: replaces the shell. No server runs as root.
as_server() {
  local user=${1/mariadb/mysql}
  cd /
  if ((EUID == 0)); then exec setpriv --reuid "$user" --regid "$user" --clear-groups "${@:2}"; else exec "${@:2}"; fi
}

# MariaDB clears its temporary folder as it starts, so no two servers may share one.
make_server() {
  local home
  home=$(mktemp -d)
  SERVER_HOME[$1]=$home SERVER_PORT[$1]=$(free_port)
  ((EUID)) || chown "${1/mariadb/mysql}" "$home"
  if [ "$1" = postgres ]; then
    (as_server postgres "$(postgres_program initdb)" -D "$home/data" -U test -A trust -E UTF8 --locale=C.UTF-8 -N)
  else
    (as_server mariadb mariadb-install-db --no-defaults --datadir="$home/data" --tmpdir="$home" --skip-name-resolve \
      --auth-root-authentication-method=normal --innodb-log-file-size=8M)
  fi >>"$1.log" 2>&1 || { cat "$1.log" >&2; return 1; }
}

postgres_program() { ls /usr/lib/postgresql/*/bin/"$1" | tail -1; }

# start_postgres [OPTION...], start_mariadb [OPTION...]: set $PG_URL and $MARIA_URL. After stop_server, the data stays.
start_postgres() {
  [ -v 'SERVER_HOME[postgres]' ] || make_server postgres
  local home=${SERVER_HOME[postgres]} port=${SERVER_PORT[postgres]}
  as_server postgres "$(postgres_program postgres)" -D "$home/data" -h 127.0.0.1 -p "$port" -k "$home" -F "$@" 2>>postgres.log &
  SERVER_PID[postgres]=$!
  export PG_URL="postgresql://test@127.0.0.1:$port/postgres"
  eventually pg 'select 1'
}

start_mariadb() {
  [ -v 'SERVER_HOME[mariadb]' ] || make_server mariadb
  local home=${SERVER_HOME[mariadb]} port=${SERVER_PORT[mariadb]}
  as_server mariadb /usr/sbin/mariadbd --no-defaults --datadir="$home/data" --bind-address=127.0.0.1 --port="$port" \
    --socket="$home/socket" --tmpdir="$home" --skip-name-resolve --character-set-server=utf8mb4 \
    --innodb-log-file-size=8M "$@" 2>>mariadb.log &
  SERVER_PID[mariadb]=$!
  export MARIA_URL="mariadb://root@127.0.0.1:$port/test"
  eventually maria 'select 1'
}

# stop_server PRODUCT: as in a crash.
stop_server() {
  kill "-$([ "$1" = postgres ] && echo QUIT || echo KILL)" "${SERVER_PID[$1]}"
  wait "${SERVER_PID[$1]}" || true
} 2>/dev/null

pg() { psql "$PG_URL" -XAtq -v ON_ERROR_STOP=1 -P null=NULL -c "$1"; }
maria() {
  mariadb --no-defaults --default-character-set=utf8mb4 -h127.0.0.1 -P"${SERVER_PORT[mariadb]}" -uroot -NBr test -e "$1" | tr '\t' '|'
}
lite() { sqlite3 -nullvalue NULL -cmd '.timeout 10000' test.db "$1"; }

# on_each FUNCTION [PRODUCT...]: calls it in a new folder for each product, with a project whose connection `db` is to a
# new database. There $PRODUCT is set, `sql` runs statements, and `rows` gives their result on one line.
on_each() {
  local products=${*:2}
  for PRODUCT in ${products:-sqlite postgres mariadb}; do
    echo "On $PRODUCT:" >&2
    mkdir "$PRODUCT"
    find . -maxdepth 1 -type f -exec cp -t "$PRODUCT" {} +
    cd "$PRODUCT"
    touch tenon.toml
    case $PRODUCT in
      sqlite) echo 'connection db = sqlite("test.db")' ;;
      postgres) start_postgres; echo 'connection db = postgres(env("PG_URL"))' ;;
      mariadb) start_mariadb; echo 'connection db = mariadb(env("MARIA_URL"))' ;;
    esac >db.tenon
    "$1"
    cd ..
  done
}
sql() { case $PRODUCT in sqlite) lite "$1" ;; postgres) pg "$1" ;; mariadb) maria "$1" ;; esac; }
rows() { sql "$1" | paste -sd' '; }

# in_small_blocks FUNCTION: calls it twice, the second time with a row to a block. That is quicker than a rerun of the
# whole case, which would make its servers again.
in_small_blocks() { "$1"; TENON_THREADS=3 TENON_BLOCK_SIZE=1 "$1"; }

# run SCRIPT [ARGUMENT...]: runs the text as a script.
run() { echo "$1" >main.tenon; tenon run main.tenon "${@:2}"; }
