"""Tools with short descriptions and bare types, named in several styles."""

from tests.practice_model.reasoning.driver import tool

TEXT, WHOLE, NUMBER = "string", "integer", "number"
BIKES = {
    12: {"status": "rented", "station": "Harbour", "battery": 80},
    15: {"status": "available", "station": "Market", "battery": 15},
}
PAINTINGS = {"artist": "Turner", "year": 1839, "room": 34, "on_loan": False}
TICKET = {"subject": "Printer jam", "state": "waiting", "owner": "Noor", "urgent": True}
RULES = (
    "Tents cost 12 euros a night. Caravans cost 20. Fires are forbidden. "
    "However, barbecues are allowed until 10pm. Dogs must be kept on a lead."
)


def kilowatt_hours(month, room=None):
    return {"kwh": 40 if room else 310 if month.lower() == "january" else 190}


TERSE = {
    "bikes": [
        tool("bike_info", "Details of one bike.", lambda bike_id: BIKES[bike_id], bike_id=WHOLE),
        tool("free_bikes", "How many bikes are free at a station.", 6, station=TEXT),
        tool("rent_bike", "Rent a bike.", {"code": 4417}, bike_id=WHOLE, hours=WHOLE),
        tool("unlock_bike", "Unlock a bike.", "unlocked", bike_id=WHOLE),
        tool("report_damage", "Report damage to a bike.", "noted", bike_id=WHOLE, note=TEXT),
    ],
    "museum": [
        tool("getPainting", "Returns facts about a painting.", PAINTINGS, title=TEXT),
        tool("listExhibitions", "Lists the current exhibitions.", ["Vikings", "Glass"]),
        tool(
            "ticketPrice",
            "Gets the ticket price for a visitor type.",
            lambda visitor: {"euros": 15 if visitor == "adult" else 6},
            visitor=["adult", "child", "student"],
        ),
        tool("bookTour", "Books a guided tour.", {"ref": "G5"}, date=TEXT, people=WHOLE),
    ],
    "energy": [
        tool("usage", "Electricity used in a month.", kilowatt_hours, month=TEXT, room_=TEXT),
        tool("current_tariff", "The price per kWh right now.", {"price": 0.31}),
        tool("submit_reading", "Submit a meter reading.", "accepted", reading=WHOLE),
        tool("pay_bill", "Pay an amount towards the bill.", {"remaining": 35}, amount=NUMBER),
        tool("start_charging", "Start charging the car.", "charging"),
    ],
    "desk": [
        tool("tickets_get", "Retrieve a helpdesk ticket.", TICKET, ticket_id=WHOLE),
        tool("tickets_escalate", "Escalate a ticket.", "escalated", ticket_id=WHOLE),
        tool("tickets_reassign", "Reassign a ticket.", "ok", ticket_id=WHOLE, agent=TEXT),
        tool("password_reset", "Reset a user's password.", "link sent", username=TEXT),
        tool("access_grant", "Grant a user access to a system.", "ok", user=TEXT, system=TEXT),
    ],
    "camp": [
        tool("site_rules", "Search the campsite's rules and prices.", RULES, question=TEXT),
        tool("pitches_left", "Number of free pitches on a date.", 3, date=TEXT),
        tool("high_tide", "Time of high tide at a beach.", "16:42", beach=TEXT),
        tool("order_firewood", "Order bags of firewood.", "ordered", bags=WHOLE, pitch=WHOLE),
    ],
    "music": [
        tool("now_playing", "What is playing now.", {"song": "Hey Jude", "artist": "The Beatles"}),
        tool("albums", "List an artist's albums.", ["Low", "Heroes"], artist=TEXT),
        tool("add_song", "Add a song to a playlist.", "added", song=TEXT, playlist=TEXT),
        tool("delete_playlist", "Delete a playlist.", "deleted", name=TEXT),
        tool("skip", "Skip to the next track.", "skipped"),
    ],
}
