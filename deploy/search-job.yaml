# One search, split over four pods. docs/search.md says how to collect the findings.
apiVersion: batch/v1
kind: Job
metadata:
  name: simrun-search
spec:
  completionMode: Indexed
  completions: 4 # the n of --shard below
  parallelism: 4
  # A shard that finds something exits with 1, and would only find it again. So the
  # Job ends as Failed if there are findings, once every shard has finished.
  backoffLimitPerIndex: 0
  podFailurePolicy:
    rules:
      # An evicted shard starts again.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: search
          image: simrun:latest # build the Dockerfile, push it, and name it here
          imagePullPolicy: IfNotPresent
          args:
            - search
            - --release=1.36.1
            - --seed=1
            - --runs=4000000
            - --shard=$(JOB_COMPLETION_INDEX)/4
          resources:
            requests: {cpu: "2", memory: 512Mi}
            limits: {cpu: "2", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: work, mountPath: /work}
      volumes:
        - name: work
          emptyDir: {}
