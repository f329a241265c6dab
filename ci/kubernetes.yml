# Replicas of the image that ci/Dockerfile builds. They share nothing, so add as many as you need.
# A new snapshot is a new image, and rolls out like any other.
#
#   kubectl create secret generic magesnap --from-literal=token="$(openssl rand -hex 32)"
#   kubectl apply -f kubernetes.yml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: magesnap
spec:
  replicas: 2
  selector:
    matchLabels: { app: magesnap }
  template:
    metadata:
      labels: { app: magesnap }
    spec:
      automountServiceAccountToken: false
      # They would define variables named MAGESNAP_*.
      enableServiceLinks: false
      containers:
        - name: server
          image: registry.example.com/shop-magesnap:COMMIT
          args:
            - --http=0.0.0.0:8765
            # Add the name of your ingress, if there is one.
            - --allow-host=magesnap,magesnap.$(NAMESPACE),magesnap.$(NAMESPACE).svc,magesnap.$(NAMESPACE).svc.cluster.local
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
            - name: MAGESNAP_TOKEN
              valueFrom:
                secretKeyRef: { name: magesnap, key: token }
          ports:
            - { name: http, containerPort: 8765 }
          # The server listens only once it has verified the whole snapshot.
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
          # Lets the service stop sending calls before the server stops taking them.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: Service
metadata:
  name: magesnap
spec:
  selector: { app: magesnap }
  ports:
    - { name: http, port: 8765, targetPort: http }
