apiVersion: v1
kind: Namespace
metadata:
  name: toolyard
  labels:
    pod-security.kubernetes.io/enforce: restricted
