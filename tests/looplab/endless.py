"""Ways never to finish, which are tried in CPython and in the browser's Python."""

ENDLESS = {
    "empty loop": "async def endless():\n    while True: pass",
    "bare except": """
async def endless():
    while True:
        try:
            while True: pass
        except: pass
""",
    "bare except around a call": """
def spin():
    while True:
        try: sum(n for n in iter(int, 1))
        except: pass
async def endless():
    while True:
        try: spin()
        except: pass
""",
    "bare except on one line": """
async def endless():
    while True:
        try: 1 / 0
        except: pass
""",
    "comprehension": "async def endless():\n    return [n for n in iter(int, 1) if n]",
    "recursion": """
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
async def endless(): return fib(100)
""",
    "wait": "async def endless():\n    await asyncio.sleep(1000)",
    "wait that swallows": """
async def endless():
    while True:
        try: await asyncio.sleep(1000)
        except: pass
""",
    "child task": """
async def spin():
    while True: pass
async def endless():
    await asyncio.gather(spin(), asyncio.sleep(0), return_exceptions=True)
""",
}
