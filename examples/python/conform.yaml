command: ["python3", "adapter.py"]
