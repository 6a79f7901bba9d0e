variable "environment" { default = "dev" }
variable "client_secret" { default = "CANARY~secret.value" }
variable "pools" {
  type = map(object({ size = string, max = optional(number, 8), spot = optional(bool, false) }))
}

locals {
  most    = local.factor * 10
  factor  = var.environment == "prod" ? 4 : 1
  profile = { scan = "20s" }
  tags    = { built = timestamp(), owner = data.azurerm_client_config.me.object_id }
}

resource "azurerm_kubernetes_cluster" "main" {
  name               = "shop-${var.environment}"
  kubernetes_version = "1.33"
  tags               = local.tags
  default_node_pool {
    name                         = "system"
    vm_size                      = "Standard_D2s_v5"
    node_count                   = 2
    only_critical_addons_enabled = true
  }
  network_profile {
    network_plugin = "azure"
  }
  dynamic "auto_scaler_profile" {
    for_each = var.environment == "prod" ? [local.profile] : []
    content {
      scan_interval       = auto_scaler_profile.value.scan
      scale_down_unneeded = lookup(auto_scaler_profile.value, "unneeded", "7m")
    }
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "named" {
  for_each              = var.pools
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  name                  = each.key
  vm_size               = each.value.size
  auto_scaling_enabled  = true
  min_count             = each.value.spot ? null : 1
  max_count             = min(each.value.max, local.most)
  priority              = each.value.spot ? "Spot" : "Regular"
  scale_down_mode       = each.value.spot ? "Delete" : "Deallocate"
}

resource "azurerm_kubernetes_cluster_node_pool" "never" {
  count   = 0
  name    = "never"
  vm_size = var.undeclared
}

module "zonal" {
  source  = "./modules/pool"
  count   = 2
  cluster = azurerm_kubernetes_cluster.main.id
  zone    = count.index + 1
}
