resource "helm_release" "scaler" {
  name  = "scaler"
  chart = "cluster-autoscaler"
  values = [
    yamlencode({
      azureClientID     = azurerm_user_assigned_identity.scaler.client_id
      image             = { tag = "v1.31.5" }
      autoscalingGroups = [for name in ["workers"] : { name = name, minSize = 2, maxSize = 5 }]
    }),
    <<-YAML
      azureTenantID: ${data.azurerm_client_config.me.tenant_id}
      extraArgs:
        scan-interval: ${15 * 2}s
    YAML
  ]
  set {
    name  = "autoscalingGroups[0].maxSize"
    value = 20
  }
  dynamic "set" {
    for_each = { AZURE_VMSS_CACHE_TTL = 45 }
    content {
      name  = "extraEnv.${set.key}"
      value = set.value
    }
  }
}
