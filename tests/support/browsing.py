from urllib.parse import urlsplit


class Tab:
    def __init__(self, browser, url, **options):
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(120_000)
        self.page = self.context.new_page()
        self.faults = []
        self.host = urlsplit(url).netloc
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self.check_request)
        self.page.on("console", self.check_message)
        self.page.goto(url)

    def check_request(self, request):
        parts = urlsplit(request.url)
        if parts.scheme in ("http", "https") and parts.netloc != self.host:
            self.faults.append(f"loaded {request.url}")

    def check_message(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def close(self):
        self.context.close()
        return self.faults
