# The tags by which an Auto Scaling group shows its cluster. The tags that each tool sets are under
# provisioners/.
owner-prefix: kubernetes.io/cluster/ # followed by the cluster's name
old-owner: KubernetesCluster # kOps gives the name as this tag's value
discovery-prefix: k8s.io/cluster-autoscaler/ # a group with such a tag asks to be scaled
discovery-enabled: k8s.io/cluster-autoscaler/enabled
