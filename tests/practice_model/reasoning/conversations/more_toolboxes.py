"""More tools from domains that the course does not use."""

from tests.practice_model.reasoning.driver import tool

PARCELS = {
    "ZX900": {"location": "Lyon depot", "eta": "Thursday", "weight_kg": 2.4},
    "ZX901": {"location": "Madrid", "eta": "Monday", "weight_kg": 11},
}
POST = [
    tool(
        "track_parcel",
        "Track a parcel by its tracking code.",
        lambda code: PARCELS.get(code.upper(), "Error: unknown tracking code"),
        code="string: Tracking code",
    ),
    tool(
        "shipping_quote",
        "Get the price of sending a parcel to a country.",
        lambda weight_kg, country, express=False: {"price": weight_kg * (9 if express else 4)},
        weight_kg="number",
        country="string",
        express_="boolean",
    ),
    tool("redirect_parcel", "Redirect a parcel to a new address.", code="string", address="string"),
]
GARDEN = [
    tool("list_plants", "List the plants in the greenhouse.", ["basil", "fern"]),
    tool(
        "soil_moisture",
        "Read a plant's soil moisture, in percent.",
        lambda plant: {"moisture": 18 if plant.lower() == "basil" else 64},
        plant="string",
    ),
    tool("water_plant", "Water a plant.", "Watered.", plant="string", millilitres_="integer"),
    tool("greenhouse_temperature", "Get the temperature in the greenhouse.", 23.5),
]
STAFF = {
    "dana": {"role": "designer", "manager": "Yusuf", "holiday_days_left": 9},
    "yusuf": {"role": "director", "manager": "nobody", "holiday_days_left": 21},
}
PEOPLE = [
    tool(
        "get_employee",
        "Look up an employee: role, manager and holiday left.",
        lambda name: STAFF.get(name.lower(), "Error: no such employee"),
        name="string",
    ),
    tool(
        "request_leave",
        "Submit a request for time off.",
        "Your request has been sent.",
        start_date="string",
        days="integer",
    ),
    tool(
        "submit_expense",
        "Submit an expense claim.",
        {"claim": "E-52"},
        amount="number",
        category=["travel", "meals", "equipment"],
    ),
    tool(
        "search_policies",
        "Search the company's policy documents.",
        ["Staff may work from home two days a week.", "Meals are repaid up to 30 euros a day."],
        query="string",
    ),
]
CINEMA = [
    tool(
        "showtimes",
        "Get today's showtimes for a film.",
        ["17:15", "20:40"],
        film="string",
    ),
    tool(
        "buy_tickets",
        "Buy cinema tickets.",
        lambda film, quantity: {"total": quantity * 11},
        film="string",
        quantity="integer",
    ),
    tool("whats_on", "List the films that are showing.", ["Paddington", "Arrival"]),
    tool(
        "film_rating",
        "Get a film's rating out of ten.",
        lambda film: 7.9 if film.lower() == "arrival" else 7.3,
        film="string",
    ),
]
CAR = [
    tool(
        "battery_level", "Get the car's battery charge and range.", {"percent": 62, "range_km": 240}
    ),
    tool("lock_doors", "Lock or unlock the car.", locked="boolean"),
    tool(
        "find_charger",
        "Find a charging station near a place.",
        [{"name": "Quay Street", "distance_km": 1.2}, {"name": "Mill Lane", "distance_km": 3}],
        near="string: A town or address",
    ),
    tool("navigate", "Start directions to a destination.", {"minutes": 25}, destination="string"),
]
INVOICES = {
    7001: {"client": "Acme", "amount": 1200, "paid": False, "due": "2031-05-01"},
    7002: {"client": "Globex", "amount": 300, "paid": True, "due": "2031-04-01"},
}
ACCOUNTS = [
    tool(
        "get_invoice",
        "Fetch an invoice: client, amount, due date and whether it is paid.",
        lambda invoice_id: INVOICES.get(invoice_id, {"error": "invoice not found"}),
        invoice_id="integer",
    ),
    tool("send_reminder", "Send a payment reminder for an invoice.", "sent", invoice_id="integer"),
    tool(
        "vat",
        "Add VAT to a net amount.",
        lambda net, rate=20: {"gross": net * (100 + rate) / 100},
        net="number",
        rate_="number: In percent",
    ),
]
FOOTBALL = [
    tool(
        "last_result",
        "Get the score of a team's latest match.",
        lambda team: f"{team} won 2-1 on Saturday.",
        team="string",
    ),
    tool(
        "league_position",
        "Get a team's position and points in the league table.",
        lambda team: {"position": 3, "points": 61 if team.lower() == "arsenal" else 48},
        team="string",
    ),
    tool(
        "next_match",
        "Find out when and where a team plays next.",
        {"opponent": "Leeds", "date": "Sunday", "venue": "Elland Road"},
        team="string",
    ),
]
MORE_TOOLBOXES = {
    "post": POST,
    "garden": GARDEN,
    "people": PEOPLE,
    "cinema": CINEMA,
    "car": CAR,
    "accounts": ACCOUNTS,
    "football": FOOTBALL,
}
