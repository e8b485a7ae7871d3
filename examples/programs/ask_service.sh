# Starts the service and asks it questions: openagent test -- sh ask_service.sh
# Started here, the service gets the proxy's address, and is ended after each run.
port=${PORT:-8765}
"${PYTHON:-python}" "$(dirname "$0")/service.py" "$port" &
for order in A1 A2 A3 A4; do
  curl -fsS --retry 30 --retry-delay 1 --retry-connrefused \
    -d "Where is order $order?" "http://127.0.0.1:$port" || exit
done
