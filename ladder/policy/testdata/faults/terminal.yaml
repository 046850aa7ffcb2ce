zone: shop
"\e[31mred\a": ‮evil
