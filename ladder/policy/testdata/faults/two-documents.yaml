zone: shop
---
zone: other
