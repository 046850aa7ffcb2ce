zone: shop
policies:
	- id: p
