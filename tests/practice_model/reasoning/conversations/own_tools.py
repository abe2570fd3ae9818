"""Tools as learners write them, in ten small worlds. No call changes their data."""

import inspect
from typing import Literal, get_args, get_origin

from tests.practice_model.reasoning.driver import tool

EXPENSES = [
    {"date": "2026-02-11", "employee": "Tom", "category": "travel", "amount": 120.0},
    {"date": "2026-03-04", "employee": "Tom", "category": "meals", "amount": 35.5},
    {"date": "2026-03-19", "employee": "Tom", "category": "hotel", "amount": 210.0},
    {"date": "2026-03-21", "employee": "Priya", "category": "travel", "amount": 88.0},
    {"date": "2026-04-02", "employee": "Priya", "category": "meals", "amount": 19.0},
]
MONTHS = {"february": "2026-02", "march": "2026-03", "april": "2026-04"}
POLICIES = {
    "hotels.md": "Hotels are capped at 150 euros a night. In London the cap is 220 euros.",
    "meals.md": "The meal allowance is 40 euros a day. Alcohol is not reimbursed.",
    "claims.md": "Claims must be submitted within 30 days. Receipts are required above 25 euros.",
}


def total_spent(
    employee: str = "", month: str = "", category: Literal["travel", "meals", "hotel"] | None = None
):
    """Add up expenses. Optionally filter by employee, month (e.g. March) or category."""
    rows = [r for r in EXPENSES if employee.lower() in ("", r["employee"].lower())]
    rows = [r for r in rows if r["date"].startswith(MONTHS.get(month.lower(), month))]
    rows = [r for r in rows if category in (None, r["category"])]
    return {"total": sum(r["amount"] for r in rows), "currency": "EUR", "count": len(rows)}


def list_expenses(employee: str):
    """List the expenses of one employee."""
    return [r for r in EXPENSES if r["employee"].lower() == employee.lower()]


def search_policy(query: str):
    """Search the company's expense policy documents."""
    words = [w.strip("?.,").rstrip("s") for w in query.lower().split() if len(w) > 3]
    found = sorted(POLICIES.items(), key=lambda p: -sum(w in p[1].lower() for w in words))
    return [{"file": name, "text": text} for name, text in found[:2]]


def approve_claim(claim_id: str):
    """Approve an expense claim for payment."""
    return (
        {"claim_id": claim_id, "status": "approved"}
        if claim_id != "C-99"
        else {"error": "No such claim"}
    )


def set_light(room: str, state: Literal["on", "off"]):
    """Turn the light in a room on or off."""
    return f"The {room} light is now {state}."


def set_thermostat(temperature: float):
    """Set the target temperature in degrees Celsius."""
    return {"ok": True, "target": temperature}


def get_temperature(room: str):
    """Read the current temperature of a room."""
    rooms = {"kitchen": 21.5, "bedroom": 18.0, "living room": 20.0}
    return {"room": room, "celsius": rooms[room.lower()]}


def unlock_door(door: Literal["front", "back"]):
    """Unlocks a door."""
    return {"door": door, "locked": False}


def start_dishwasher():
    """Start the dishwasher."""
    return "started"


def listEvents(day: str):
    """Returns the calendar events for a given day."""
    events = {
        "monday": [
            {"id": 11, "title": "Standup", "time": "09:00"},
            {"id": 12, "title": "Dentist", "time": "14:30"},
        ],
        "tomorrow": [{"id": 13, "title": "Budget review", "time": "10:00"}],
    }
    return events.get(day.lower(), [])


def createEvent(title: str, day: str, time: str):
    """Creates a new calendar event."""
    return {"id": 14, "title": title, "day": day, "time": time}


def deleteEvent(event_id: int):
    """Deletes an event by its id."""
    return {"deleted": event_id}


BOOKS = [
    {"book_id": "B1", "title": "Dune", "author": "Frank Herbert", "year": 1965, "available": True},
    {"book_id": "B2", "title": "Emma", "author": "Jane Austen", "year": 1815, "available": False},
    {
        "book_id": "B3",
        "title": "Persuasion",
        "author": "Jane Austen",
        "year": 1817,
        "available": True,
    },
]


def search_books(title: str = "", author: str = ""):
    """Search the library catalogue by title or author.

    Args:
        title: part of the book's title
        author: the author's name
    """
    return [
        b
        for b in BOOKS
        if title.lower() in b["title"].lower() and author.lower() in b["author"].lower()
    ]


def borrow_book(book_id: str):
    """Borrow a book."""
    return (
        {"error": "B2 is already on loan"}
        if book_id == "B2"
        else {"book_id": book_id, "due": "2026-06-01"}
    )


def renew_loan(book_id: str, weeks: int = 2):
    """Extend a loan by some weeks."""
    return f"Renewed {book_id} for {weeks} weeks."


def opening_hours(day: str):
    """When the library is open on a day of the week."""
    return "Closed" if day.lower() == "sunday" else "9:00-18:00"


def get_balance(account: Literal["checking", "savings"]):
    """Get the balance of an account."""
    return {"account": account, "balance": {"checking": 820.4, "savings": 5300.0}[account]}


def transfer(
    from_account: Literal["checking", "savings"],
    to_account: Literal["checking", "savings"],
    amount: float,
):
    """Move money between the user's accounts."""
    return (
        {"error": "Insufficient funds"} if amount > 5300 else {"status": "done", "amount": amount}
    )


def recent_transactions(account: Literal["checking", "savings"], limit: int = 5):
    """Show the most recent transactions."""
    return [
        {"payee": "Grocer", "amount": -42.1},
        {"payee": "Salary", "amount": 2100},
        {"payee": "Rent", "amount": -900},
    ][:limit]


def freeze_card(last_four: str):
    """Freeze a card so that it cannot be used."""
    return {"card": last_four, "frozen": True}


STOCK = {"bolts": 140, "nuts": 0, "washers": 12, "hinges": 55}


def check_stock(item: str):
    """how many of an item we have"""
    name = item.lower().rstrip("s") + "s"
    return {"item": name, "quantity": STOCK[name]} if name in STOCK else f"Unknown item: {item}"


def set_stock(item: str, quantity: int):
    """set the stock level of an item"""
    return {"item": item, "quantity": quantity}


def reorder(item: str, quantity: int):
    """order more of an item from the supplier"""
    return {"purchase_order": "PO-7", "item": item, "quantity": quantity}


def low_stock(threshold: int = 20):
    """list items that are running low"""
    return [name for name, count in STOCK.items() if count < threshold]


def get_weather(city: str, units: Literal["celsius", "fahrenheit"] = "celsius"):
    """Get the current weather for a city."""
    cities = {
        "paris": (14, "rain"),
        "oslo": (3, "snow"),
        "new york": (22, "sunny"),
        "lisbon": (25, "sunny"),
    }
    if city.lower() not in cities:
        return {"error": f"City not found: {city}"}
    degrees, sky = cities[city.lower()]
    return {
        "city": city,
        "temperature": degrees if units == "celsius" else degrees * 1.8 + 32,
        "conditions": sky,
        "humidity": 60,
    }


def get_forecast(city: str, days: int = 3):
    """Get the weather forecast for the next few days."""
    return [{"day": n + 1, "high": 15 + n, "conditions": "cloudy"} for n in range(days)]


def add_task(text: str, priority: Literal["low", "normal", "high"] = "normal"):
    """Add a task to the to-do list."""
    return f"Added task 4: {text} ({priority})"


def list_tasks(status: Literal["open", "done", "all"] = "open"):
    """Show the tasks on the to-do list."""
    tasks = [
        {"id": 1, "text": "Buy milk", "done": False},
        {"id": 2, "text": "Call the plumber", "done": False},
        {"id": 3, "text": "Pay rent", "done": True},
    ]
    return [t for t in tasks if status == "all" or t["done"] == (status == "done")]


def complete_task(task_id: int):
    """Mark a task as done."""
    return f"Task {task_id} completed." if task_id < 4 else f"Error: no task {task_id}"


def delete_task(task_id: int):
    """Remove a task for good."""
    return f"Task {task_id} deleted."


def find_recipes(ingredient: str):
    """Find recipes that use an ingredient."""
    return {"chicken": ["Chicken curry", "Roast chicken"], "eggs": ["Omelette", "Pancakes"]}.get(
        ingredient.lower(), []
    )


def get_recipe(name: str):
    """Get the ingredients and cooking time for a recipe."""
    recipes = {
        "omelette": {"ingredients": ["eggs", "butter"], "minutes": 10, "serves": 1},
        "pancakes": {"ingredients": ["eggs", "flour", "milk"], "minutes": 25, "serves": 4},
    }
    return recipes.get(name.lower(), {"error": "Recipe not found"})


def set_timer(minutes: int):
    """Start a kitchen timer."""
    return f"Timer set for {minutes} minutes."


def add_to_shopping_list(item: str):
    """Put an item on the shopping list."""
    return {"added": item}


def lookup_contact(name: str):
    """Look up a colleague's email address and phone number."""
    people = {
        "ana": {"email": "ana@example.com", "phone": "555-0101", "team": "Sales"},
        "ben": {"email": "ben@example.com", "phone": "555-0102", "team": "IT"},
    }
    return people.get(name.lower())


def send_email(to: str, body: str):
    """Send an email to an address."""
    return {"sent": True, "to": to}


def get_ticket(ticket_id: int):
    """Fetch a support ticket."""
    return {
        "id": ticket_id,
        "title": "Printer jams",
        "status": "open",
        "assignee": "Ben",
        "reporter": "Ana",
        "priority": "low",
    }


def close_ticket(ticket_id: int):
    """Close a support ticket."""
    return {"id": ticket_id, "status": "closed"}


def restart_print_server():
    """Restart the print server."""
    return "ok"


FUNCTIONS = {
    "expenses": [total_spent, list_expenses, search_policy, approve_claim],
    "home": [set_light, set_thermostat, get_temperature, unlock_door, start_dishwasher],
    "calendar": [listEvents, createEvent, deleteEvent],
    "library": [search_books, borrow_book, renew_loan, opening_hours],
    "bank": [get_balance, transfer, recent_transactions, freeze_card],
    "stock": [check_stock, set_stock, reorder, low_stock],
    "weather": [get_weather, get_forecast],
    "todo": [add_task, list_tasks, complete_task, delete_task],
    "kitchen": [find_recipes, get_recipe, set_timer, add_to_shopping_list],
    "office": [lookup_contact, send_email, get_ticket, close_ticket, restart_print_server],
    "chat": [],
}
TYPES = {str: "string", int: "integer", float: "number"}


def schema_of(annotation):
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return TYPES.get(annotation) or schema_of(get_args(annotation)[0])


def offered(function):
    """Described from its signature, and reporting an exception as its result."""

    def run(**arguments):
        try:
            return function(**arguments)
        except KeyError as error:
            return f"Error: KeyError: {error}"

    properties = {
        name + "_" * (one.default is not one.empty): schema_of(one.annotation)
        for name, one in inspect.signature(function).parameters.items()
    }
    return tool(function.__name__, inspect.getdoc(function), run, **properties)


OWN_TOOLS = {f"own_{name}": list(map(offered, listed)) for name, listed in FUNCTIONS.items()}
