variable "cluster" {}
variable "zone" { type = number }

resource "azurerm_kubernetes_cluster_node_pool" "this" {
  kubernetes_cluster_id = var.cluster
  name                  = format("zone%d", var.zone)
  vm_size               = "Standard_E4s_v5"
  auto_scaling_enabled  = true
  min_count             = 0
  max_count             = 5
  zones                 = [var.zone]
  node_labels           = { team = "data" }
  node_taints           = ["team=data:NoSchedule"]
}
