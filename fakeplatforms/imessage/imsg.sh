#!/usr/bin/env bash
# Stands in for imsg. It carries lines between its stdio and the simulated platform, which the
# value of --db names: .../PORT/KEY/chat.db.

command=$1 db=
while [ $# -gt 0 ]; do
  case $1 in
    --help | -h) echo "Usage: imsg rpc|status [--json] [--db PATH]"; exit ;;
    --version) echo 0.9.0; exit ;;
    --db) db=$2 ;;
    --db=*) db=${1#--db=} ;;
  esac
  shift
done

if [ "$command" = status ]; then
  echo '{"version":"0.9.0","basic_features":true,"advanced_features":false,"typing_indicators":false,"read_receipts":false,'\
'"sip":"enabled","message":"System Integrity Protection is enabled","bridge_version":0,"v2_ready":false,"selectors":{},'\
'"rpc_methods":["chats.list","messages.history","watch.subscribe","watch.unsubscribe","send"]}'
  exit
fi

if [[ ! $db =~ /([0-9]+)/([0-9a-f]+)/chat\.db$ ]]; then
  echo "imsg: this stand-in needs --db, with the dbPath of the account's connection" >&2
  exit 1
fi
exec 3<>"/dev/tcp/127.0.0.1/${BASH_REMATCH[1]}" || exit 1
printf 'open %s\n' "${BASH_REMATCH[2]}" >&3

if [ "$command" != rpc ]; then
  printf 'run %s\n' "$command" >&3
  cat <&3 >&2
  exit 1
fi

# A shell cannot close half of a socket, so a last line stands for the end of stdin.
exec 4<&0
{ cat <&4; printf '\nend\n'; } >&3 2>/dev/null &
exec cat <&3 2>/dev/null
