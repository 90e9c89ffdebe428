//! What the tools answer, through the command line and MCP.

mod changes;
mod explore;
mod limits;
mod structure;
mod symbols;

use crate::harness::Project;

/// A shop in which each kind of call, test and dead code occurs once.
fn shop() -> Project {
    Project::new(&[
        ("shop/__init__.py", "\"\"\"A small shop. It sells things.\"\"\"\n"),
        (
            "shop/cart.py",
            r#"from shop.order import Order
from shop.till import Till


class Cart:
    def __init__(self, till: Till):
        self.till = till
        self.items = []

    def checkout(self):
        if not self.items:
            raise ValueError("the basket of %s has nothing in it" % self)
        return self.till.settle(len(self.items))

    def keep(self, order: Order):
        order.save()
"#,
        ),
        (
            "shop/till.py",
            r#"from pay.gateway import Gateway


class Till:
    def __init__(self, gateway: Gateway):
        self.gateway = gateway

    def settle(self, amount):
        return self.gateway.charge(amount)


def get_user_by_id(id):
    return id


def _forgotten_helper():
    return 1


def _called_by_string():
    return 2


HOOKS = ["_called_by_string"]
"#,
        ),
        (
            "shop/order.py",
            r#"class Record:
    def save(self):
        pass


class Order(Record):
    def save(self):
        super().save()


class RushOrder(Order):
    def save(self):
        super().save()


class Draft:
    def save(self):
        pass


def flush(record: Record, draft: Draft, row):
    record.save()
    draft.save()
    row.save(force=True)
"#,
        ),
        ("pay/gateway.py", "class Gateway:\n    def charge(self, amount):\n        raise NotImplementedError\n"),
        (
            "pay/card.py",
            r#"from pay.gateway import Gateway


class Card(Gateway):
    def charge(self, amount):
        return debit_bank_account(amount)


class Gift(Gateway):
    def charge(self, amount):
        return 0


def debit_bank_account(amount):
    return -amount
"#,
        ),
        ("tests/test_cart.py", "from shop.cart import Cart\n\n\ndef test_checkout():\n    Cart(None).checkout()\n"),
        ("tests/test_order.py", "from shop.order import Order\n\n\ndef test_saving():\n    Order().save()\n"),
    ])
    .indexed()
}

/// The `qualifiedName` of each entry of a JSON list.
fn names(list: &serde_json::Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|entry| entry["qualifiedName"].as_str().unwrap()).collect()
}
