apiVersion: v2
name: plumbline
description: A self-hosted data agent for ClickHouse whose every figure can be traced to a query.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
