# shellcheck shell=bash
# Installs the servers that the tests start. The testkit's Program class looks for them in the same places.

server_cache=$HOME/.cache/baton/servers

has() {
  PATH=$PATH:/usr/sbin command -v "$1" >/dev/null
}

install_required_servers() {
  local missing=() sudo=()
  has redis-server || missing+=(redis-server redis-sentinel)
  has mariadbd || missing+=(mariadb-server)
  has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || missing+=(postgresql)
  has pgbouncer || missing+=(pgbouncer)
  [[ $OSTYPE != linux* || -e /usr/lib/galera/libgalera_smm.so ]] || missing+=(galera-4)
  has rsync || missing+=(rsync)
  has etcd || missing+=(etcd-server)
  has openssl || missing+=(openssl)
  has ps || missing+=(procps)
  if [[ $OSTYPE == linux* ]] && ! compgen -G '/usr/lib*/*/faketime/libfaketimeMT.so.1' >/dev/null; then
    missing+=(libfaketime)
  fi
  ((${#missing[@]})) || return 0
  has apt-get || fail "please install these, by their Debian names, and put them on the PATH: ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  if ! "${sudo[@]}" apt-get update -qq ||
    ! "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; then
    fail "apt-get could not install ${missing[*]}"
  fi
}

# Takes the folder's name, the program, and its conda-forge package.
install_optional_server() {
  [[ -x $server_cache/$1/bin/$2 ]] && return
  if has micromamba && micromamba create -y -q -p "$server_cache/$1" -c conda-forge "$3"; then
    return
  fi
  leave_out "$1: install micromamba, or link $server_cache/$1/bin to a folder that has its $2"
}

install_servers() {
  install_required_servers
  install_optional_server mysql mysqld mysql-server
  install_optional_server mysql80 mysqld mysql-server=8.0.19
  install_optional_server mysql57 mysqld mysql=5.7
  install_optional_server mongodb mongod mongodb
  install_optional_server kubernetes kube-apiserver kubernetes-server
  install_optional_server redis6 redis-server redis-server=6.2
  install_optional_server valkey valkey-server valkey-server
  install_optional_server redis8 redis-server 'redis-server>=8,<9'
}
