global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: remit
    # Compose answers with the address of each replica.
    dns_sd_configs:
      - {names: [remit], type: A, port: 7421}
