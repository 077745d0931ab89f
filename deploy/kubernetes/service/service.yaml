apiVersion: v1
kind: Service
metadata:
  name: toolyard
spec:
  # Headless: behind one virtual address, a caller's one connection would send all of its calls to one pod.
  clusterIP: None
  ports:
    - { name: grpc, port: 50051 }
