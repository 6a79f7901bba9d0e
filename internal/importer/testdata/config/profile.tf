resource "azurerm_kubernetes_cluster" "main" {
  kubernetes_version = "1.36.1" # scan_interval = "99s"
  default_node_pool {
    name                 = "apps"
    vm_size              = "Standard_D8s_v5"
    auto_scaling_enabled = true
    min_count            = 2
    max_count            = 12
    zones                = ["1", "2"]
  }
  auto_scaler_profile {
    scan_interval               = "20s"
    scale_down_unneeded         = "7m"
    empty_bulk_delete_max       = 4
    max_unready_nodes           = var.unready
    skip_nodes_with_system_pods = false
  }
  service_principal {
    client_secret = "CANARY~secret.value"
  }
}
