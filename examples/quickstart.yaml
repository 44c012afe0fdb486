# Prints the changes of a small shop from a recorded binlog. Run it with: ./cdc run examples/quickstart.yaml
service: shop
checkpoints: none                   # keep no state, so that each run starts anew
source:
  type: mysql
  uri: file:shop/shop.binlog        # for a live server: mysql://localhost:3306
  user: cdc                         # the login is used only with a live server
  password: ${MYSQL_PASSWORD:-}
filters:
  - type: transaction_info
targets:
  - {name: console, type: jsonl, execute_ddl: true, send_data: true}
