def many_classes_ui():
    return None


def many_classes_server(a, b):
    pass
