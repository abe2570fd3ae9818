"""Tools from domains that the course does not use."""

from tests.practice_model.reasoning.conversations.more_toolboxes import MORE_TOOLBOXES
from tests.practice_model.reasoning.driver import tool

WEATHER = {"paris": (18, "rain"), "rome": (27, "sunny"), "oslo": (4, "snow")}
CONTACTS = {"priya": "priya@corp.example", "tom": "tom@corp.example"}
BOOKS = {
    "dune": {"author": "Frank Herbert", "copies": 2, "shelf": "F3", "year": 1965},
    "emma": {"author": "Jane Austen", "copies": 0, "shelf": "A1", "year": 1815},
}
FILES = {"notes.txt": "buy milk and call the plumber", "plan.md": "ship on Friday"}


def weather(city, unit="celsius"):
    degrees, sky = WEATHER.get(city.lower(), (12, "cloudy"))
    return {"city": city, "temperature": degrees, "conditions": sky}


def contact(name):
    address = CONTACTS.get(name.lower())
    return {"name": name, "email": address, "phone": "555-0142"} if address else "Error: not found"


def flight(flight_number):
    late = flight_number.upper() == "BA117"
    return {"status": "delayed" if late else "on time", "gate": "B22", "departs": "14:05"}


TRAVEL = [
    tool(
        "get_weather",
        "Get the current weather for a city.",
        weather,
        city="string: City name",
        unit_=["celsius", "fahrenheit"],
    ),
    tool(
        "convert_currency",
        "Convert an amount of money from one currency to another.",
        lambda amount, **_: {"converted": amount * 2},
        amount="number",
        from_currency="string: Currency to convert from",
        to_currency="string: Currency to convert to",
    ),
    tool("flight_status", "Look up a flight.", flight, flight_number="string: e.g. LH400"),
    tool(
        "book_taxi",
        "Book a taxi to a destination.",
        {"booking": "T-81", "minutes_away": 6},
        destination="string: Where to go",
        passengers_="integer: How many people",
    ),
]
HOME = [
    tool(
        "set_light",
        "Turn the light in a room on or off.",
        room=["kitchen", "bedroom", "living_room"],
        on="boolean",
    ),
    tool("set_thermostat", "Set the target temperature of the heating.", degrees="number"),
    tool("start_timer", "Start a countdown timer.", minutes="integer", label_="string"),
    tool("play_music", "Play a song or an artist.", query="string: Song or artist to play"),
    tool("add_to_list", "Add an item to the shopping list.", item="string"),
    tool("show_list", "Show the shopping list.", ["oats", "lemons"]),
]
OFFICE = [
    tool("find_contact", "Find a colleague's email and phone.", contact, name="string"),
    tool(
        "send_email",
        "Send an email.",
        "sent",
        to="string: The recipient's email address",
        body="string: The message",
    ),
    tool(
        "list_events",
        "List the calendar events on a day.",
        [{"title": "Standup", "time": "09:30"}, {"title": "Dentist", "time": "15:00"}],
        day="string",
    ),
    tool(
        "create_event",
        "Create a calendar event.",
        {"id": 77},
        title="string",
        day="string",
        time="string",
    ),
    tool("list_files", "List the files in the folder.", list(FILES)),
    tool(
        "read_file",
        "Read a text file.",
        lambda path: FILES.get(path, "Error: no such file"),
        path="string",
    ),
    tool("delete_file", "Delete a file.", "deleted", path="string"),
]
LIBRARY = [
    tool(
        "find_book",
        "Look up a book in the catalogue: its author, year, shelf and copies available.",
        lambda title: BOOKS.get(title.lower(), "Error: no such book"),
        title="string: The title of the book",
    ),
    tool("reserve_book", "Reserve a book.", "reserved", title="string: The title of the book"),
    tool(
        "get_fines",
        "Get the fines that a member owes.",
        lambda member_id: {"member_id": member_id, "owed": 3.5},
        member_id="integer",
    ),
]
MATHS = [
    tool("add", "Add two numbers.", lambda a, b: a + b, a="number", b="number"),
    tool("subtract", "Subtract b from a.", lambda a, b: a - b, a="number", b="number"),
    tool("multiply", "Multiply two numbers.", lambda a, b: a * b, a="number", b="number"),
    tool("reverse_text", "Reverse a piece of text.", lambda text: text[::-1], text="string"),
    tool(
        "count_words", "Count the words in a text.", lambda text: len(text.split()), text="string"
    ),
    tool("roll_dice", "Roll a die.", 4, sides_="integer: Number of sides"),
    tool(
        "is_prime", "Check whether a number is prime.", lambda n: n in (2, 7, 13, 97), n="integer"
    ),
]
BANK = [
    tool(
        "get_balance",
        "Get the balance of an account.",
        lambda account: {"balance": {"checking": 420, "savings": 9100}[account]},
        account=["checking", "savings"],
    ),
    tool(
        "transfer",
        "Transfer money between accounts.",
        {"ok": True},
        amount="number",
        source=["checking", "savings"],
        target=["checking", "savings"],
    ),
    tool(
        "stock_price",
        "Get the latest price of a share.",
        lambda ticker: {"price": {"AAPL": 190, "MSFT": 410}.get(ticker.upper(), 55)},
        ticker="string: Ticker symbol",
    ),
    tool("freeze_card", "Freeze the customer's card.", "The card is frozen."),
]
PETS = {
    "rex": {"species": "dog", "age": 7, "owner": "Ines", "vaccinated": True},
    "tibbles": {"species": "cat", "age": 12, "owner": "Karl", "vaccinated": False},
}
TICKETS = {
    301: {"title": "Printer jam", "status": "open", "assignee": "Noor", "priority": "low"},
    302: {"title": "VPN is slow", "status": "closed", "assignee": "Ben", "priority": "high"},
}
VET = [
    tool(
        "get_pet",
        "Get a pet's record: species, age, owner and vaccination.",
        lambda pet_name: PETS.get(pet_name.lower(), {"error": "No pet has that name."}),
        pet_name="string",
    ),
    tool(
        "owner_phone",
        "Find an owner's phone number.",
        lambda owner: {"Ines": "555-0101", "Karl": "555-0102"}.get(owner, "unknown"),
        owner="string: The owner's name",
    ),
    tool(
        "book_appointment",
        "Book an appointment for a pet.",
        "Booked.",
        pet_name="string",
        date="string",
    ),
    tool(
        "dose",
        "Work out a medicine dose from an animal's weight.",
        lambda weight_kg: {"dose_mg": weight_kg * 5},
        weight_kg="number",
    ),
]
HELPDESK = [
    tool(
        "get_ticket",
        "Look up a support ticket.",
        lambda ticket_id: TICKETS.get(ticket_id, "Error: no such ticket"),
        ticket_id="integer",
    ),
    tool(
        "create_ticket",
        "Open a new support ticket.",
        {"ticket_id": 303},
        description="string: What is wrong",
        priority_=["low", "normal", "high"],
    ),
    tool("close_ticket", "Close a ticket.", "closed", ticket_id="integer"),
    tool("assign_ticket", "Assign a ticket to someone.", ticket_id="integer", person="string"),
    tool(
        "search_docs",
        "Search the IT help pages.",
        [
            "To reset your password, visit the account page. Passwords expire every 90 days.",
            "The guest wifi network is called Visitors. The helpdesk is on the third floor.",
        ],
        query="string",
    ),
    tool("escalate", "Hand the chat to a human agent.", "A colleague will join.", reason="string"),
]
KITCHEN = [
    tool(
        "find_recipes",
        "Find recipes that use some ingredients.",
        [{"name": "Omelette", "minutes": 10}, {"name": "Quiche", "minutes": 55}],
        ingredients="string[]",
        vegetarian_="boolean",
    ),
    tool(
        "calories",
        "Calories in 100 g of a food.",
        lambda food: {"calories": {"rice": 130, "cheese": 400}.get(food.lower(), 52)},
        food="string",
    ),
    tool(
        "order_pizza",
        "Order a pizza for delivery.",
        {"eta_minutes": 35},
        size=["small", "medium", "large"],
        toppings="string[]",
    ),
    tool(
        "split_bill",
        "Split a bill between people, with a tip.",
        lambda total, people, tip_percent=0: {"each": total * (100 + tip_percent) / 100 / people},
        total="number",
        people="integer",
        tip_percent_="number",
    ),
]
TRAINS = [
    tool(
        "next_train",
        "Find the next train between two stations.",
        {"departs": "10:42", "platform": 3, "price": 18.5},
        origin="string: Station to leave from",
        destination="string: Station to arrive at",
    ),
    tool("my_location", "Get the city that the user is in.", {"city": "York"}),
    tool(
        "local_time",
        "Get the local time in a city.",
        lambda city: {"york": "10:30", "tokyo": "19:30"}.get(city.lower(), "05:30"),
        city="string",
    ),
    tool(
        "distance",
        "Distance in km between two places.",
        {"km": 280},
        start="string",
        end="string",
    ),
]
ROOMS = {
    12: {"guest": "Amara Obi", "checkout": "Sunday", "clean": True, "rate": 140},
    14: {"guest": "Li Wei", "checkout": "Monday", "clean": False, "rate": 95},
}
HOTEL = [
    tool(
        "get_room",
        "Look up a hotel room: its guest, checkout day, nightly rate and whether it is clean.",
        lambda room_number: ROOMS.get(room_number, "Error: there is no such room."),
        room_number="integer",
    ),
    tool("send_housekeeping", "Send a cleaner to a room.", "On the way.", room_number="integer"),
    tool(
        "wake_up_call",
        "Schedule a wake-up call.",
        {"scheduled": True},
        room_number="integer",
        time="string",
    ),
    tool(
        "check_availability",
        "Check whether rooms of a type are available on a date.",
        lambda room_type, date: {"available": room_type != "suite"},
        room_type=["single", "double", "suite"],
        date="string",
    ),
]
GYM = [
    tool(
        "log_run",
        "Record a run.",
        "Logged.",
        distance_km="number",
        minutes_="integer",
    ),
    tool("get_steps", "Get the number of steps walked on a day.", {"steps": 8412}, day="string"),
    tool(
        "list_classes",
        "List the gym's classes.",
        [
            {"name": "Yoga", "time": "07:00", "price": 8},
            {"name": "Spin", "time": "18:30", "price": 11},
        ],
    ),
    tool("book_class", "Book a place in a class.", "You are booked in.", class_name="string"),
    tool("cancel_membership", "Cancel the user's membership.", "Error: not allowed online."),
]
CODE = [
    tool("list_repos", "List our repositories.", ["atlas", "borealis"]),
    tool(
        "build_status",
        "Get the result of a repository's latest build.",
        lambda repo: {"status": "failed" if repo == "atlas" else "passed"},
        repo="string: Repository name",
    ),
    tool(
        "deploy",
        "Deploy a repository to an environment.",
        {"version": "1.4.2"},
        repo="string: Repository name",
        environment=["staging", "production"],
    ),
    tool(
        "post_message",
        "Post a message in a chat channel.",
        channel="string",
        text="string",
    ),
]
ATLAS = [
    tool(
        "country_facts",
        "Get a country's population, currency and language.",
        lambda country: {
            "population": 5_500_000 if country.lower() == "finland" else 34_000_000,
            "currency": "euro" if country.lower() == "finland" else "sol",
            "language": "Finnish" if country.lower() == "finland" else "Spanish",
        },
        country="string",
    ),
    tool(
        "translate",
        "Translate text.",
        "kiitos",
        text="string",
        target_language="string",
    ),
    tool(
        "wiki",
        "Search an encyclopedia.",
        "Marie Curie was born in Warsaw in 1867. She won two Nobel Prizes. She died in 1934.",
        query="string",
    ),
    tool(
        "calculator",
        "Evaluate an arithmetic expression.",
        lambda expression: {"18 * 12": 216, "216 / 4": 54}.get(expression, "Error"),
        expression="string",
    ),
]
TOOLBOXES = MORE_TOOLBOXES | {
    "hotel": HOTEL,
    "gym": GYM,
    "code": CODE,
    "atlas": ATLAS,
    "vet": VET,
    "helpdesk": HELPDESK,
    "kitchen": KITCHEN,
    "trains": TRAINS,
    "none": [],
    "travel": TRAVEL,
    "home": HOME,
    "office": OFFICE,
    "library": LIBRARY,
    "maths": MATHS,
    "bank": BANK,
}
